print(1) ;note this line
print(2)
print(3) ; end of the note;
