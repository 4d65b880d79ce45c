//! Works out how a recording is written, from its first row and the lines above it.

use super::super::failure::{Failure, quote};
use super::super::text::{Line, Text};
use super::columns::{Columns, units_a_metre};
use super::fields::{Separator, filled, is_number};

/// No recording has rows this long, and splitting one could take many times the file's memory.
pub const LONGEST_LINE: usize = 1 << 16;

#[derive(Debug)]
pub struct Format<'a> {
    /// The first row's line, and its number of fields, which every row must have.
    pub first_line: usize,
    pub fields: usize,
    pub separator: Separator,
    pub columns: Columns,
    /// For x and for y.
    pub units_a_metre: [f64; 2],
    pub header: Option<&'a str>,
    /// False while the order of id and frame rests on habit or a comment, or goes against one.
    pub order_is_certain: bool,
    pub frames_a_second: Option<f32>,
}

impl<'a> Format<'a> {
    pub fn of(text: &'a Text, given: Option<&Columns>) -> Result<Self, Failure> {
        let (mut header, mut title, mut legend, mut frames_a_second) = (None, None, None, None);
        for line in text.lines() {
            if line.text.len() > LONGEST_LINE {
                return Err(text.failure_at(line.number, "the line is too long to be a row"));
            }
            if let Some(comment) = comment(line.text) {
                frames_a_second = frame_rate(comment).or(frames_a_second);
                legend = Names::in_comment(line.number, comment).or(legend);
            } else if let Some(row) = content(line.text) {
                let line = Line { text: row, ..line };
                if is_data(row) {
                    let above = Above { title, header, legend };
                    return Self::from_first_row(text, line, above, given, frames_a_second);
                }
                // Excel puts `sep=;` above a table.
                if !row.starts_with("sep=") {
                    title = title.or(header.replace(line));
                }
            }
        }
        Err(match title.or(header) {
            Some(line) => {
                let found = quote(line.text);
                let cause = format!("expected rows of id frame x y, found only text: {found}");
                text.failure_at(line.number, cause)
            }
            None => text.failure("the file has no rows of id frame x y"),
        })
    }

    fn from_first_row(
        text: &Text,
        row: Line,
        above: Above<'a>,
        given: Option<&Columns>,
        frames_a_second: Option<f32>,
    ) -> Result<Self, Failure> {
        let fail = |cause: String| text.failure_at(row.number, cause);
        let separator = Separator::of(row.text);
        let fields = separator.split(row.text).map_err(fail)?;
        let count = filled(&fields);
        if count < 4 {
            let found = quote(row.text);
            return Err(fail(format!("expected a row of id frame x y, found {found}")));
        }

        let (columns, order_is_certain, names) = if let Some(header) = above.header {
            let names = Names::in_header(header, separator);
            let columns = names
                .columns_for(&fields, given, above.title.is_some())
                .map_err(|cause| text.failure_at(header.number, cause))?;
            (columns, true, Some(names))
        } else {
            // A comment may have outlived a change to the rows, so --columns overrules it.
            let noted = above.legend.as_ref().and_then(Names::columns);
            let columns = match given.or(noted.as_ref()) {
                Some(columns) => columns.clone(),
                None if count <= 5 => Columns::USUAL,
                None => {
                    return Err(fail(format!(
                        "the row has {count} fields, not id frame x y z: name them with --columns"
                    )));
                }
            };
            let disputed = noted.is_some_and(|noted| noted.places != columns.places);
            (columns, given.is_some() && !disputed, above.legend)
        };
        let needed = columns.places.into_iter().fold(0, usize::max) + 1;
        if needed > fields.len() {
            return Err(fail(format!(
                "the row has {count} fields, but the columns as named need {needed}"
            )));
        }
        let units_a_metre = match names {
            Some(names) => {
                names.units_a_metre(&columns).map_err(|cause| text.failure_at(names.line, cause))?
            }
            None => [1.0; 2],
        };
        Ok(Self {
            first_line: row.number,
            fields: fields.len(),
            separator,
            columns,
            units_a_metre,
            header: above.header.map(|line| line.text),
            order_is_certain,
            frames_a_second,
        })
    }
}

/// What stands above the first row.
struct Above<'a> {
    /// The first line of plain text above the header.
    title: Option<Line<'a>>,
    /// The last line that is neither a comment nor a row.
    header: Option<Line<'a>>,
    /// The last comment that names the columns.
    legend: Option<Names<'a>>,
}

/// The columns' names, in a header or a comment.
struct Names<'a> {
    line: usize,
    names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn in_header(header: Line<'a>, separator: Separator) -> Self {
        Self {
            line: header.number,
            names: split_names(separator, header.text).unwrap_or(vec![header.text]),
        }
    }

    fn in_comment(line: usize, comment: &'a str) -> Option<Self> {
        // As in `# columns: id frame x y`.
        let list = comment.rsplit(':').next()?;
        let names = split_names(Separator::of(list), list)?;
        let names = Self { line, names };
        // Prose may hold the four words too, but does not start with one.
        names.columns()?.places.contains(&0).then_some(names)
    }

    fn columns(&self) -> Option<Columns> {
        Columns::from_names(&self.names).ok()
    }

    /// The order that this header and `--columns` agree on, for rows like `fields`.
    fn columns_for(
        &self,
        fields: &[&str],
        given: Option<&Columns>,
        has_title: bool,
    ) -> Result<Columns, String> {
        let own = Columns::from_names(&self.names);
        let (named, count) = (filled(&self.names), filled(fields));
        // Only a clear header shows that what is above it is a title, and not names or units.
        if own.is_err() && has_title {
            return Err("this is not a header that names id, frame, x and y: \
                        keep one line of names above the rows, and start other text with #"
                .into());
        }
        if named < count || named > fields.len() {
            return Err(format!(
                "the first row has {count} fields, but as a header this line has {named}: \
                 if it is a comment, start it with #"
            ));
        }
        match (own, given) {
            (_, Some(given)) => given.check_against(&self.names).map(|()| given.clone()),
            (Ok(columns), None) => Ok(columns),
            (Err(cause), None) => Err(format!(
                "in the header, {cause}: give the order with --columns, such as frame,id,x,y"
            )),
        }
    }

    fn units_a_metre(&self, columns: &Columns) -> Result<[f64; 2], String> {
        let [_, _, x, y] = self.columns().as_ref().unwrap_or(columns).places;
        let unit = |place| units_a_metre(self.names.get(place).copied().unwrap_or(""));
        Ok([unit(x)?, unit(y)?])
    }
}

/// Keeps a unit with its name where spaces separate both, as in `x [cm] y [cm]`.
fn split_names(separator: Separator, list: &str) -> Option<Vec<&str>> {
    let mut names: Vec<&str> = Vec::new();
    let start = |word: &str| word.as_ptr().addr() - list.as_ptr().addr();
    for word in separator.split(list).ok()? {
        match names.last_mut() {
            Some(name) if separator == Separator::Blank && word.starts_with(['(', '[']) => {
                *name = &list[start(name)..start(word) + word.len()];
            }
            _ => names.push(word),
        }
    }
    Some(names)
}

/// A line without its comment, unless nothing but separators is left.
pub fn content(line: &str) -> Option<&str> {
    if comment(line).is_some() {
        return None;
    }
    // `Frame #` in a header starts no comment.
    let end = line.match_indices('#').map(|(at, _)| at).find(|&at| {
        let before = &line[..at];
        comment(&line[at..]).is_some()
            && before.ends_with(char::is_whitespace)
            && before.trim_end().ends_with(|c: char| c.is_ascii_digit())
            && before.matches('"').count().is_multiple_of(2)
    });
    let row = line[..end.unwrap_or(line.len())].trim();
    row.contains(|c: char| !",;|\"".contains(c) && !c.is_whitespace()).then_some(row)
}

fn comment(line: &str) -> Option<&str> {
    // A spreadsheet puts quotes around a comment that has a separator in it.
    let comment = line.trim_start().trim_start_matches('"').strip_prefix('#')?;
    // And a cell of `#N/A` must not make its row vanish.
    let errors = ["N/A", "DIV/0!", "VALUE!", "REF!", "NUM!", "NAME?"];
    let is_cell = errors.iter().any(|error| comment.starts_with(error));
    (!is_cell).then(|| comment.trim_matches(['#', '"', ' ']))
}

/// Errs towards yes, so that a damaged first row is reported and not skipped as a title.
fn is_data(row: &str) -> bool {
    let Ok(fields) = Separator::of(row).split(row) else {
        return true;
    };
    fields.first().is_some_and(|field| is_number(field))
        || fields.iter().filter(|field| is_number(field)).count() >= 3
}

/// From a comment such as `framerate: 25 fps`.
fn frame_rate(comment: &str) -> Option<f32> {
    let comment = comment.to_ascii_lowercase();
    let rest = comment.strip_prefix("framerate")?;
    let rate = rest.split([':', ' ', '\t', ',', ';']).find(|word| !word.is_empty())?;
    rate.parse().ok().filter(|rate| (0.01..1e4).contains(rate))
}
