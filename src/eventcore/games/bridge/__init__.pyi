from games.bridge import *
