"""The numbers of linux/input-event-codes.h that pens and touch screens use, so that recordings need no evdev."""

EV_SYN = 0x00
EV_KEY = 0x01
EV_ABS = 0x03

SYN_REPORT = 0
SYN_MT_REPORT = 2
SYN_DROPPED = 3

ABS_X = 0x00
ABS_Y = 0x01
ABS_PRESSURE = 0x18
ABS_MT_SLOT = 0x2F
ABS_MT_POSITION_X = 0x35
ABS_MT_POSITION_Y = 0x36
ABS_MT_TOOL_TYPE = 0x37
ABS_MT_TRACKING_ID = 0x39

BTN_LEFT = 0x110
BTN_TOOL_PEN = 0x140
BTN_TOOL_RUBBER = 0x141
BTN_TOOL_FINGER = 0x145
BTN_TOUCH = 0x14A
