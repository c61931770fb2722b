;; std.math.bin and the portable intrinsics, at their boundary widths.
use std.math.bin as bin
use "./lib/checks.ny"

def packers = [bin.p16le, bin.p16be, bin.p32le, bin.p32be, bin.p64le, bin.p64be]
def readers = [bin.u16le, bin.u16be, bin.u32le, bin.u32be, bin.u64le, bin.u64be]
shows(range(6).map(fn(i) { readers[i]("." + packers[i](-2), 1) }),
   "[65534, 65534, 4294967294, 4294967294, -2, -2]")
def unpackers = [bin.unpack_le32, bin.unpack_be32, bin.unpack_le64, bin.unpack_be64]
shows(unpackers.map(fn(f) { f([1, 0, 0, 0, 0, 0, 0, 0]) }), "[1, 16777216, 1, 72057594037927936]")
shows([bin.u8(bytes(1)), "a".u8, bin.f32le("\0\0\x80\xbf")], "[0, 97, -1]")
fails("out of range", fn() { bin.u16le("a") })
fails("out of range", fn() { bin.u8("a", -1) })
fails("out of range", fn() { bin.u64be("12345678", 9223372036854775807) })

shows([bin.swap16(-256), bin.swap32(0x80), bin.swap64(0x80)],
   "[255, 2147483648, -9223372036854775808]")
shows([bin.get_bit, bin.set_bit, bin.clear_bit, bin.toggle_bit].map(fn(f) { f(-1, 63) }),
   "[1, -1, 9223372036854775807, 9223372036854775807]")
shows([bin.bit_count(-1), bin.trailing_zeros(-8), bin.leading_zeros(256, 8), bin.bit_reverse(1, 3)],
   "[64, 3, 8, 4]")
shows([bin.rotl(1, -1, 3), bin.rotr(1, 64, 64), bin.rol(-1, 1, 64), bin.ror(6, 4, 3)],
   "[4, 1, -1, 3]")
fails("from 1 to 64", fn() { bin.rotl(1, 1, 0) })
shows([bin.extract_bits(-1, 60, 64), bin.extract_bits(7, 0, 0), bin.insert_bits(0, -1, 2, 2)],
   "[15, 0, 12]")

shows(["", "f", "fo", "foo", "foob"].map(bin.bytes_to_base64),
   '["", "Zg==", "Zm8=", "Zm9v", "Zm9vYg=="]')
shows([bin.base64_to_bytes("Zm\n8").text, bin.bytes_to_hex("é"), bin.hex_to_bytes("F"),
   bin.bytes_to_str([65])],
   '["fo", "c3a9", [15], "A"]')
shows([bin.str_to_bytes("a"), bin.bytes_to_list(bytes(1)), 0.bytes, bin.zero_list(-1)],
   "[[97], [0], [0], []]")
shows([bin.bytes_xor("a", [1, 2]), bin.bytes_concat("a", [1]), bin.bytes_repeat([1], 2),
   bin.bytes_reverse("ab")],
   "[[96], [97, 1], [1, 1], [98, 97]]")
shows([[].trim0, bin.hex_normalize("0X1\t0x2"), bin.hex_is_valid(""), bin.hex_is_valid("0x1g")],
   '[[], "12", false, false]')
shows([bin.pkcs7_pad([], 2), bin.pkcs7_unpad([1, 9]), bin.pkcs7_unpad([1, 0])],
   "[[2, 2], [1, 9], [1, 0]]")
fails("block size", fn() { bin.pkcs7_pad([], 0) })

shows([llvm("ctpop.i8", -1), llvm("ctlz.i16", 0, false), llvm("cttz.i8", 256, false),
   llvm("bitreverse.i8", 1)],
   "[8, 16, 8, 128]")
shows([llvm("fshl.i8", 1, 0x80, 9), llvm("fshr.i8", 1, 0x80, 1), llvm("fshr.i64", 1, 2, 64)],
   "[3, 192, 2]")
finish()
