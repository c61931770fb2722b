enum Figure { Dot(int size), Blank }
