from games.peng_v0 import *
