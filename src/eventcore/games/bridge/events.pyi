from games.bridge.events import *
