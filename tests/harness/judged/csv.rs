//! CSV, judged by `csv-core`, the engine of the `csv` crate: we read what it writes, and write the
//! same again. `csv` itself turns on a feature of serde, so that wasmtime would be built twice.

use csv_core::{QuoteStyle, Terminator, WriterBuilder};
use fastrand::Rng;

use super::{Quiz, hex, pick, text_of};

const TABLES: usize = 1000;
const PIECES: [&str; 11] = ["a", "word", " ", "é", "😀", ",", ";", "\t", "\"", "\n", "\r"];

pub fn ask(rng: &mut Rng, quiz: &mut Quiz) {
    for _ in 0..TABLES {
        let rows: Vec<_> = (0..rng.usize(..5)).map(|_| row(rng)).collect();
        let separator = pick(rng, b",;\t");
        let ends = [Terminator::CRLF, Terminator::Any(b'\n'), Terminator::Any(b'\r')];
        let quoting = pick(rng, &[QuoteStyle::Necessary, QuoteStyle::Always]);
        let mut text = written(&rows, separator, pick(rng, &ends), quoting);
        if rng.bool() {
            text.truncate(text.trim_end_matches(['\r', '\n']).len());
        }
        text.insert_str(0, pick(rng, &["", "", "\u{feff}"]));

        let (question, about) =
            (format!("{} {}", hex([separator]), hex(&text)), format!("{text:?}"));
        let as_json = serde_json::to_string(&rows).unwrap();
        quiz.expect(&format!("rows {question}"), about.clone(), as_json);
        // The crate quotes a row of one empty field, because its reader skips blank lines.
        if !rows.iter().any(|row| *row == [""]) {
            let again = written(&rows, separator, Terminator::Any(b'\n'), QuoteStyle::Necessary);
            quiz.expect(&format!("text {question}"), about, hex(again));
        }
    }
}

fn row(rng: &mut Rng) -> Vec<String> {
    (0..rng.usize(1..5)).map(|_| text_of(rng, &PIECES, 3)).collect()
}

fn written(rows: &[Vec<String>], separator: u8, end: Terminator, quoting: QuoteStyle) -> String {
    let mut writer =
        WriterBuilder::new().delimiter(separator).terminator(end).quote_style(quoting).build();
    let mut output = vec![0; 4096];
    let mut size = 0;
    for row in rows {
        for (column, field) in row.iter().enumerate() {
            if column > 0 {
                size += writer.delimiter(&mut output[size..]).1;
            }
            size += writer.field(field.as_bytes(), &mut output[size..]).2;
        }
        size += writer.terminator(&mut output[size..]).1;
    }
    output.truncate(size);
    String::from_utf8(output).unwrap()
}
