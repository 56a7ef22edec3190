from games.talent_show_v0 import *
