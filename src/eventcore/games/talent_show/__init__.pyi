from games.talent_show import *
