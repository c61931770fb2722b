;; The keys of `key_down` and `key_pressed`.

;; No key, and the space bar.
def int KEY_NULL = 0
def int KEY_SPACE = 32

;; The digits, by their ASCII codes.
def int KEY_0 = 48
def int KEY_1 = 49
def int KEY_2 = 50
def int KEY_3 = 51
def int KEY_4 = 52
def int KEY_5 = 53
def int KEY_6 = 54
def int KEY_7 = 55
def int KEY_8 = 56
def int KEY_9 = 57

;; The letters, by the ASCII codes of their capitals.
def int KEY_A = 65
def int KEY_B = 66
def int KEY_C = 67
def int KEY_D = 68
def int KEY_E = 69
def int KEY_F = 70
def int KEY_G = 71
def int KEY_H = 72
def int KEY_I = 73
def int KEY_J = 74
def int KEY_K = 75
def int KEY_L = 76
def int KEY_M = 77
def int KEY_N = 78
def int KEY_O = 79
def int KEY_P = 80
def int KEY_Q = 81
def int KEY_R = 82
def int KEY_S = 83
def int KEY_T = 84
def int KEY_U = 85
def int KEY_V = 86
def int KEY_W = 87
def int KEY_X = 88
def int KEY_Y = 89
def int KEY_Z = 90

;; Keys that type no character.
def int KEY_ESCAPE = 256
def int KEY_ENTER = 257
def int KEY_RIGHT = 262
def int KEY_LEFT = 263
def int KEY_DOWN = 264
def int KEY_UP = 265
