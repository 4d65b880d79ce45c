//! Splits a row into fields, and reads the numbers in them.

use super::super::failure::quote;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    /// Runs of tabs or spaces.
    Blank,
    Mark(char),
}

impl Separator {
    pub fn of(row: &str) -> Self {
        let unquoted: String = row.split('"').step_by(2).collect::<Vec<_>>().join("_");
        if let Some(mark) = [';', '|'].into_iter().find(|&mark| unquoted.contains(mark)) {
            return Self::Mark(mark);
        }
        // In `1 7 0,5 2,5` the commas are decimal; in `1, 7, 0.5, 2.5` they separate.
        let mut words = unquoted.split_whitespace();
        let stand_alone = words.clone().count() >= 4
            && words.all(|word| word.trim_matches(',') == word && word.matches(',').count() < 2);
        if unquoted.contains(',') && !stand_alone { Self::Mark(',') } else { Self::Blank }
    }

    /// The fields of a row, without their quotes and the spaces around them.
    pub fn split(self, row: &str) -> Result<Vec<&str>, String> {
        // Where tabs alone make a whole row, a space belongs to its field, as in `x (m)`.
        let tabbed = self == Self::Blank && row.split('\t').filter(|f| !f.is_empty()).count() >= 4;
        let mut in_quotes = false;
        let fields = row
            .split(|c: char| {
                in_quotes ^= c == '"';
                !in_quotes
                    && match self {
                        Self::Mark(mark) => c == mark,
                        Self::Blank if tabbed => c == '\t',
                        Self::Blank => c.is_whitespace(),
                    }
            })
            .map(str::trim)
            .filter(|field| self != Self::Blank || !field.is_empty())
            .map(|field| field.trim_matches(['"', '\'']).trim())
            .collect();
        if in_quotes {
            return Err("a quote is not closed".into());
        }
        Ok(fields)
    }
}

/// How many fields there are before the empty ones that a spreadsheet leaves at the end.
pub fn filled(fields: &[&str]) -> usize {
    fields.iter().rposition(|f| !f.is_empty()).map_or(0, |last| last + 1)
}

pub fn is_number(field: &str) -> bool {
    parse(field).is_some()
}

fn parse(field: &str) -> Option<f64> {
    let tidied = || field.replace(',', ".").replace('\u{2212}', "-").parse();
    field.parse().or_else(|_| tidied()).ok()
}

/// Reads a file's numbers and holds them to one decimal mark. With two, one of them might group
/// thousands, and `1.000` could be 1 or 1000.
#[derive(Debug, Default)]
pub struct Numbers {
    decimal_mark: Option<char>,
}

impl Numbers {
    pub fn saw_decimals(&self) -> bool {
        self.decimal_mark.is_some()
    }

    pub fn finite(&mut self, name: &str, field: &str) -> Result<f64, String> {
        let Some(value) = parse(field).filter(|value| value.is_finite()) else {
            return Err(format!("{name} is {}, not a finite number", quote(field)));
        };
        if let Some(mark) = field.chars().find(|c| ['.', ','].contains(c)) {
            let usual = *self.decimal_mark.get_or_insert(mark);
            if mark != usual {
                return Err(format!(
                    "{name} is {}, but earlier numbers have '{usual}' in them: \
                     use one decimal mark, and none between thousands",
                    quote(field)
                ));
            }
        }
        Ok(value)
    }

    /// Also from `780.0` and `7.8e+02`.
    pub fn whole(&mut self, name: &str, field: &str) -> Result<i64, String> {
        let value = self.finite(name, field)?;
        // Beyond this, an f64 could merge two ids.
        if value.fract() != 0.0 || value.abs() >= 1e15 {
            return Err(format!(
                "{name} is {}, not a whole number of up to 15 digits: \
                 if the columns are in another order, give it with --columns",
                quote(field)
            ));
        }
        Ok(value as i64)
    }
}
