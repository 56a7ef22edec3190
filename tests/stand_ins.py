"""For tests whose records were played with our stand-ins, and do not say so."""

from functools import partial

import eventcore

validate = partial(eventcore.validate, components="stand-in")
explain = partial(eventcore.explain, components="stand-in")
decision = partial(eventcore.decision, components="stand-in")
