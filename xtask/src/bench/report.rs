//! Lays figures out as Markdown tables.

use std::fmt;

/// Figures by row and column. The first column is the baseline of every ratio.
pub struct Table {
    heading: String,
    columns: Vec<&'static str>,
    decimals: usize,
    /// A figure is `None` where a benchmark has no source for the column.
    rows: Vec<(String, Vec<Option<f64>>)>,
}

impl Table {
    pub fn new(heading: impl Into<String>, columns: &[&'static str], decimals: usize) -> Self {
        Self { heading: heading.into(), columns: columns.to_vec(), decimals, rows: Vec::new() }
    }

    pub fn add(&mut self, name: &str, figures: impl IntoIterator<Item = Option<f64>>) {
        self.rows.push((name.to_owned(), figures.into_iter().collect()));
    }

    /// For each row that has both columns, what `combine` makes of their figures.
    pub fn compare(&self, [a, b]: [usize; 2], combine: fn(f64, f64) -> f64) -> Vec<(&str, f64)> {
        let rows = self.rows.iter();
        rows.filter_map(|(name, row)| Some((name.as_str(), combine(row[a]?, row[b]?)))).collect()
    }

    pub fn ratios(&self, column: usize, baseline: usize) -> Vec<(&str, f64)> {
        self.compare([column, baseline], |figure, baseline| figure / baseline)
    }

    pub fn mean_ratio(&self, column: usize) -> Option<f64> {
        let ratios = self.ratios(column, 0);
        let logarithms: f64 = ratios.iter().map(|(_, ratio)| ratio.ln()).sum();
        (!ratios.is_empty()).then(|| (logarithms / ratios.len() as f64).exp())
    }

    fn cell(&self, row: &[Option<f64>], column: usize) -> String {
        let (Some(figure), decimals) = (row[column], self.decimals) else { return String::new() };
        match row[0].filter(|_| column > 0) {
            Some(baseline) => format!("{figure:.decimals$} ({:.2}x)", figure / baseline),
            None => format!("{figure:.decimals$}"),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |label: &str, cell: &dyn Fn(usize) -> String| {
            [label.to_owned()].into_iter().chain((0..self.columns.len()).map(cell)).collect()
        };
        let mut lines = vec![line(&self.heading, &|column| self.columns[column].to_owned())];
        for (name, row) in &self.rows {
            lines.push(line(name, &|column| self.cell(row, column)));
        }
        if self.rows.len() > 2 {
            let mean = |column| self.mean_ratio(column).map(|mean| format!("{mean:.2}x"));
            lines.push(line("geometric mean", &|column| mean(column).unwrap_or_default()));
        }
        f.write_str(&markdown(&lines))
    }
}

#[derive(Clone, Copy)]
pub enum Limit {
    AtMost(f64),
    AtLeast(f64),
}

/// A figure, and what it should be.
pub struct Bar {
    pub measure: String,
    pub figure: f64,
    pub limit: Limit,
    /// Follows the figure and the limit.
    pub unit: &'static str,
}

impl Bar {
    /// The bar for a limit that every benchmark must keep, if any was measured.
    pub fn worst(
        measure: &str,
        figures: Vec<(&str, f64)>,
        limit: Limit,
        unit: &'static str,
    ) -> Option<Self> {
        let by_figure = |a: &(&str, f64), b: &(&str, f64)| a.1.total_cmp(&b.1);
        let (name, figure) = match limit {
            Limit::AtMost(_) => figures.into_iter().max_by(by_figure)?,
            Limit::AtLeast(_) => figures.into_iter().min_by(by_figure)?,
        };
        Some(Self { measure: format!("{measure}; worst: {name}"), figure, limit, unit })
    }

    fn line(&self) -> Vec<String> {
        let Self { measure, figure, unit, .. } = self;
        let (bar, is_met) = match self.limit {
            Limit::AtMost(most) => (format!("at most {most}{unit}"), *figure <= most),
            Limit::AtLeast(least) => (format!("at least {least}{unit}"), *figure >= least),
        };
        let rounded = (figure * 100.0).round() / 100.0;
        let verdict = if is_met { "met" } else { "MISSED" };
        vec![measure.clone(), format!("{rounded}{unit}"), bar, verdict.to_owned()]
    }
}

pub fn summary(bars: &[Bar]) -> String {
    let heading = ["measure", "figure", "bar", "result"].map(str::to_owned).to_vec();
    markdown(&[heading].into_iter().chain(bars.iter().map(Bar::line)).collect::<Vec<_>>())
}

/// The first line is the heading. All columns but the first are aligned to the right.
fn markdown(lines: &[Vec<String>]) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
    let render = |line: &Vec<String>| {
        let padded = line.iter().zip(&widths).skip(1);
        let figures: String = padded.map(|(cell, &width)| format!(" {cell:>width$} |")).collect();
        format!("| {:<width$} |{figures}\n", line[0], width = widths[0])
    };
    let mut rule: Vec<_> = widths.iter().map(|&width| format!("{:->width$}", ":")).collect();
    rule[0] = "-".repeat(widths[0]);
    let body: String = lines[1..].iter().map(render).collect();
    format!("\n{}{}{body}", render(&lines[0]), render(&rule))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times() -> Table {
        let mut table = Table::new("run time, ms", &["clang", "Nytrix", "asc"], 0);
        table.add("a", [Some(100.0), Some(800.0), None]);
        table.add("b", [Some(400.0), Some(200.0), Some(1200.0)]);
        table.add("c", [Some(10.0), Some(20.0), None]);
        table
    }

    #[test]
    fn ratios_are_to_the_first_column_and_their_mean_is_geometric() {
        let expected = "
| run time, ms   | clang |      Nytrix |          asc |
| -------------- | ----: | ----------: | -----------: |
| a              |   100 | 800 (8.00x) |              |
| b              |   400 | 200 (0.50x) | 1200 (3.00x) |
| c              |    10 |  20 (2.00x) |              |
| geometric mean | 1.00x |       2.00x |        3.00x |
";
        assert_eq!(times().to_string(), expected);
    }

    #[test]
    fn a_bar_is_held_to_the_worst_benchmark() {
        let bar = |limit| Bar::worst("time", times().ratios(1, 0), limit, "x").unwrap().line();
        assert_eq!(bar(Limit::AtMost(8.0)), ["time; worst: a", "8x", "at most 8x", "met"]);
        assert_eq!(bar(Limit::AtMost(7.9))[3], "MISSED");
        assert_eq!(bar(Limit::AtLeast(1.0)), ["time; worst: b", "0.5x", "at least 1x", "MISSED"]);
    }
}
