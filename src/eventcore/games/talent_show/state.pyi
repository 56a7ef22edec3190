from games.talent_show.state import *
