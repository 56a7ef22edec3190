from games.talent_show.events import *
