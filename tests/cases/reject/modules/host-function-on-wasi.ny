;; flags: --target=wasm32-wasi
extern "host" { fn rate(str currency) f64 }

print(rate("EUR")) ;; error: wasm32-wasi
