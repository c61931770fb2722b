;; Base64 and lower-case hexadecimal, between byte lists and strings.

use std.math.bin (bytes_to_base64 as base64_encode, base64_to_bytes as base64_decode)
use std.math.bin (bytes_to_hex as hex_encode, hex_to_bytes as hex_decode)
use std.math.crypto.encoding.base (encode64 as base64_encode_str, decode64 as base64_decode_str)
