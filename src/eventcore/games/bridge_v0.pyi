from games.bridge_v0 import *
