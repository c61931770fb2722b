;; Facts about the target, never about the machine that compiles, and the program's environment.

;; The system and the processor, such as `linux` and `x86_64`.
def str OS = rt.target_os()
def str ARCH = rt.target_arch()

;; Tests of `OS` and `ARCH`.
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

fn pid() int {
   "The number of this process; 1 in WebAssembly."
   rt.is_native() ? rt.process_id() : 1
}

fn environ() list {
   "Every environment variable, as `NAME=value`."
   def list variables = []
   for index in range(rt.host_env_count()) {
      def int size = rt.host_env_read(index, nil, 0)
      def str variable = rt.str_allocate(size)
      rt.host_env_read(index, rt.str_data(variable), size)
      variables.append(variable)
   }
   variables
}

fn env(str name) any {
   "The value of an environment variable; nil if it is not set."
   if name.contains("=") { return nil }
   def str prefix = name + "="
   for variable in environ() {
      if startswith(variable, prefix) {
         return rt.str_span(variable, rt.str_size(prefix), rt.str_size(variable))
      }
   }
   nil
}
