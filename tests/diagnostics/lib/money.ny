fn convert(int pounds) int { pounds * 240 }
