;; needs: wasm
#define LEVEL 3
#include <stdio.h> ;; error: `#include` is not available on wasm32
