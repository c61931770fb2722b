;; Facts about the target, never about the machine that compiles.

def str OS = rt.target_os()
def str ARCH = rt.target_arch()

def bool IS_LINUX = OS == "linux"
def bool IS_MACOS = OS == "macos"
def bool IS_WINDOWS = OS == "windows"
def bool IS_X86_64 = ARCH == "x86_64"
def bool IS_AARCH64 = ARCH == "aarch64"
def bool IS_ARM = IS_AARCH64 || ARCH == "arm"

fn os() str {
   "The target's system, such as `linux` or `wasm`."
   OS
}

fn arch() str {
   "The target's processor, such as `x86_64` or `wasm32`."
   ARCH
}
