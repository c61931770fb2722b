//! Lays measurements out as Markdown tables. The first toolchain is the baseline of every ratio.

use anyhow::Result;

#[derive(Clone, Copy)]
pub struct Measurement {
    pub run_seconds: f64,
    pub compile_seconds: f64,
    pub bytes: u64,
}

impl Measurement {
    pub fn better(self, other: Self) -> Self {
        Self {
            run_seconds: self.run_seconds.min(other.run_seconds),
            compile_seconds: self.compile_seconds.min(other.compile_seconds),
            bytes: other.bytes,
        }
    }
}

pub struct Row {
    pub name: String,
    /// One for each toolchain; `None` where the benchmark has no source for it.
    pub cells: Vec<Option<Result<Measurement>>>,
}

impl Row {
    pub fn failures(&self, titles: &[&str]) -> Vec<String> {
        let failure = |(title, cell): (_, &Option<Result<_>>)| {
            let error = cell.as_ref()?.as_ref().err()?;
            Some(format!("{}, {title}: {error:#}", self.name))
        };
        titles.iter().zip(&self.cells).filter_map(failure).collect()
    }

    fn ratio(&self, column: usize, quantity: &Quantity) -> Option<f64> {
        let value = |at: usize| Some((quantity.value)(self.cells[at].as_ref()?.as_ref().ok()?));
        Some(value(column)? / value(0)?)
    }

    fn text(&self, column: usize, quantity: &Quantity) -> String {
        let amount = match &self.cells[column] {
            None => return String::new(),
            Some(Err(_)) => return "FAILED".to_owned(),
            Some(Ok(measurement)) => (quantity.value)(measurement),
        };
        match self.ratio(column, quantity) {
            Some(ratio) if column > 0 => format!("{amount:.0} ({ratio:.2}x)"),
            _ => format!("{amount:.0}"),
        }
    }
}

struct Quantity {
    heading: &'static str,
    value: fn(&Measurement) -> f64,
}

const QUANTITIES: [Quantity; 3] = [
    Quantity { heading: "run time, ms", value: |it| it.run_seconds * 1e3 },
    Quantity { heading: "module size, bytes", value: |it| it.bytes as f64 },
    Quantity { heading: "compile time, ms", value: |it| it.compile_seconds * 1e3 },
];

pub fn render(titles: &[&str], rows: &[Row]) -> String {
    QUANTITIES.iter().map(|quantity| table(titles, rows, quantity)).collect()
}

fn table(titles: &[&str], rows: &[Row], quantity: &Quantity) -> String {
    let line = |label: &str, cell: &dyn Fn(usize) -> String| {
        let cells: String = (0..titles.len()).map(|at| format!(" {:>15} |", cell(at))).collect();
        format!("| {label:<18} |{cells}\n")
    };
    let mut text = "\n".to_owned();
    text += &line(quantity.heading, &|column| titles[column].to_owned());
    text += &line(&"-".repeat(18), &|_| format!("{:->15}", ":"));
    for row in rows {
        text += &line(&row.name, &|column| row.text(column, quantity));
    }
    text + &line("geometric mean", &|column| mean_ratio(rows, column, quantity))
}

/// Empty if a benchmark failed: the mean of the others would pass for the mean of all.
fn mean_ratio(rows: &[Row], column: usize, quantity: &Quantity) -> String {
    let present = rows.iter().filter(|row| row.cells[column].is_some());
    match present.map(|row| row.ratio(column, quantity)).collect::<Option<Vec<_>>>() {
        Some(ratios) if !ratios.is_empty() => {
            let logarithms: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
            format!("{:.2}x", (logarithms / ratios.len() as f64).exp())
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    fn took(run_seconds: f64) -> Option<Result<Measurement>> {
        Some(Ok(Measurement { run_seconds, compile_seconds: 1.0, bytes: 1 }))
    }

    fn row(name: &str, cells: [Option<Result<Measurement>>; 3]) -> Row {
        Row { name: name.to_owned(), cells: cells.into() }
    }

    #[test]
    fn ratios_are_to_the_first_column_and_their_mean_is_geometric() {
        let rows =
            [row("a", [took(0.1), took(0.8), None]), row("b", [took(0.4), took(0.2), took(1.2)])];
        let expected = "
| run time, ms       |           clang |          Nytrix |         untyped |
| ------------------ | --------------: | --------------: | --------------: |
| a                  |             100 |     800 (8.00x) |                 |
| b                  |             400 |     200 (0.50x) |    1200 (3.00x) |
| geometric mean     |           1.00x |           2.00x |           3.00x |
";
        assert_eq!(table(&["clang", "Nytrix", "untyped"], &rows, &QUANTITIES[0]), expected);
    }

    #[test]
    fn a_failure_is_named_and_leaves_no_mean() {
        let failed = Some(Err(anyhow!("it trapped")));
        let rows = [row("a", [took(1.0), failed, None]), row("b", [took(1.0), took(1.0), None])];
        assert_eq!(mean_ratio(&rows, 1, &QUANTITIES[0]), "");
        assert_eq!(rows[0].failures(&["clang", "Nytrix", "untyped"]), ["a, Nytrix: it trapped"]);
    }
}
