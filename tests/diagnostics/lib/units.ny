module units(convert)
def FACTOR = 100
fn convert(int metres) int { metres * FACTOR }
