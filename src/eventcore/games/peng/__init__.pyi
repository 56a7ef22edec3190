from games.peng import *
