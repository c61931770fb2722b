

;; Spaces
use std.math  as  math,std.core.str( upper,lower as down )
use std.core*
use shapes : extra
module sample ( area )
def dict < str,list<?int> >table={"a" :[ 1,nil ],}
def[ first,second ]=( -1,2^-x ,!done,~ bits,& value,* pointer )
def parts=xs[ 1 : n-1 ]+xs[::2]+xs[a?b:c]+( 0 .. n )
def ? * Node next=find (x) ? ?. left??other|>. name
print(f"{ n+1 = }",a<b,c>>d,key=1,size :2)
operator Vec*Vec:f64=dot
@ inline
   fn area( Shape s,... rest )f64{s.width*s.height}
def twice=fn (x)(x*2)
for (mut i=0 i<n ++ i) {print(i)}

;; Lines
fn main()
{

	def a=1 def b=2    ;; trailing



	if a>b{print(a)}
	else{
	print(b)
	        ;; last in its block

	}
	if a
	if b
	print(1)
	else
	print(2)
	try { risky() } catch (e) {
	}
	match a { 1,2->"few" else{"many"} }
	while a>0&&
	b>0 { -- a }
	def total=prices
	.map(fn(price){
	price*2 })
	.sum()+
	shipping
	call(;{ inline };a,
	b)
	call(
	a,b)
	def group=(
	a+b)
}
#if linux {
print(1) } #else { print(2) }

;; Long lines
fn describe(Shape shape) str { shape.name + " has an area of " + str(area(shape)) + " square metres" }
fn draw(Canvas canvas, Shape shape, Colour outline, Colour filling, f64 thickness, bool is_dashed) bool {
   if shape.is_visible && canvas.contains(shape.corner) && thickness > 0.0 && outline != filling && !is_dashed { return true }
   if is_dashed { canvas.dash(shape, outline, thickness) } else { canvas.stroke(shape, outline, thickness) }
   canvas.layers.filter(is_visible).map(shapes_of).flatten().sorted_by(depth).take(limit).each(repaint)
   canvas.each(fn(layer) { layer.repaint(shape, outline, filling, thickness, is_dashed, canvas.scale) })
   print("A string is never taken apart, so a line that has no good place to break stays as long as it is")
   is_dashed && thickness > 1.0 && outline != filling ? canvas.has_room_for_dashes : canvas.has_room_for_lines
}
struct Style { Colour outline, Colour filling, f64 thickness, bool is_dashed, dict<str, str> attributes }
def PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109]
