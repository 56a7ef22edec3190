from games.peng.state import *
