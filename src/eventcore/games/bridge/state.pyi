from games.bridge.state import *
