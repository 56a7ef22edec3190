from games.peng.events import *
