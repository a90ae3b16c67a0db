//! Splits text into a record's cells.
//!
//! The `csv` crate accepts any input, so a stray quote swallows the rows after it, and an escape character is dropped
//! before any letter (`"C:\temp"`). Both would be silent misreads. Here the first is an error and the second is kept.

#[derive(Clone, Debug)]
pub struct Dialect {
    /// Not empty.
    pub separator: String,
    pub quote: Option<u8>,
    /// Inside quotes, makes the quote or the escape after it plain. Doubling a quote always does.
    pub escape: Option<u8>,
    pub comment: Option<u8>,
    /// Whether to drop padding before and after a cell. What stands between quotes is never trimmed.
    pub trim_start: bool,
    pub trim_end: bool,
}

/// The cells of one record, unquoted. A blank line or a comment has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    text: String,
    ends: Vec<usize>,
    /// The cells that are only a pair of quotes.
    empty_strings: Vec<usize>,
}

impl Record {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Empty past the last cell.
    pub fn cell(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    pub fn is_empty_string(&self, index: usize) -> bool {
        self.empty_strings.binary_search(&index).is_ok()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// The number of cells up to the last that is not empty.
    pub fn extent(&self) -> usize {
        (0..self.len()).rfind(|&index| !self.cell(index).is_empty()).map_or(0, |last| last + 1)
    }
}

#[derive(Debug, PartialEq)]
pub enum Stop {
    /// The record may go on past the end of the text.
    NeedsMore,
    /// The offset is that of the opening quote.
    UnclosedQuote(usize),
    TextAfterQuote(usize),
}

impl Dialect {
    /// Reads the first record of `text` and returns its length, with its line break.
    pub fn split(&self, text: &str, at_end: bool, record: &mut Record) -> Result<usize, Stop> {
        record.text.clear();
        record.ends.clear();
        record.empty_strings.clear();
        let bytes = text.as_bytes();
        let mut offset = self.skip_padding(bytes, 0);
        if self.comment.is_some_and(|comment| bytes.first() == Some(&comment)) {
            offset = text.find(['\r', '\n']).unwrap_or(text.len());
        } else if !matches!(bytes.get(offset), None | Some(b'\r' | b'\n')) {
            offset = self.cell(text, 0, at_end, record)?;
            while self.is_separator(bytes, offset) {
                offset = self.cell(text, offset + self.separator.len(), at_end, record)?;
            }
        }
        match &bytes[offset..] {
            [] | [b'\r'] if !at_end => Err(Stop::NeedsMore),
            [] => Ok(offset),
            [b'\r', b'\n', ..] => Ok(offset + 2),
            _ => Ok(offset + 1),
        }
    }

    /// Appends the cell at `start` and returns the offset of what ends it.
    fn cell(&self, text: &str, start: usize, at_end: bool, record: &mut Record) -> Result<usize, Stop> {
        let bytes = text.as_bytes();
        let start = if self.trim_start { self.skip_padding(bytes, start) } else { start };
        let end;
        if let Some(quote) = self.quote.filter(|quote| bytes.get(start) == Some(quote)) {
            let closed = self.unquote(text, start + 1, quote, &mut record.text);
            let closed = closed.ok_or(if at_end { Stop::UnclosedQuote(start) } else { Stop::NeedsMore })?;
            record.empty_strings.extend((closed == start + 2).then_some(record.ends.len()));
            end = self.end_of_cell(bytes, closed);
            if self.skip_padding(bytes, closed) != end && (at_end || end < bytes.len()) {
                return Err(Stop::TextAfterQuote(start));
            }
        } else {
            end = self.end_of_cell(bytes, start);
            let cell = if self.trim_start { text[start..end].trim_start() } else { &text[start..end] };
            record.text.push_str(if self.trim_end { cell.trim_end() } else { cell });
        }
        record.ends.push(record.text.len());
        Ok(end)
    }

    /// Appends what lies between `start` and the closing quote, and returns the offset after that quote.
    fn unquote(&self, text: &str, mut start: usize, quote: u8, out: &mut String) -> Option<usize> {
        let (bytes, escape) = (text.as_bytes(), self.escape.unwrap_or(quote));
        loop {
            let special = start + bytes[start..].iter().position(|&byte| byte == quote || byte == escape)?;
            out.push_str(&text[start..special]);
            let (plain, length) = match bytes[special..] {
                [first, second, ..] if second == quote || second == first => (second, 2),
                [first, ..] if first != quote => (first, 1),
                _ => return Some(special + 1),
            };
            out.push(plain.into());
            start = special + length;
        }
    }

    fn end_of_cell(&self, bytes: &[u8], mut offset: usize) -> usize {
        let separator = self.separator.as_bytes()[0];
        while let Some(found) =
            bytes[offset..].iter().position(|&byte| byte == separator || byte == b'\n' || byte == b'\r')
        {
            offset += found;
            if bytes[offset] != separator || self.is_separator(bytes, offset) {
                return offset;
            }
            offset += 1;
        }
        bytes.len()
    }

    fn is_separator(&self, bytes: &[u8], offset: usize) -> bool {
        match self.separator.as_bytes() {
            [separator] => bytes.get(offset) == Some(separator),
            separator => bytes[offset..].starts_with(separator),
        }
    }

    fn skip_padding(&self, bytes: &[u8], mut offset: usize) -> usize {
        while matches!(bytes.get(offset), Some(b' ' | b'\t')) && !self.is_separator(bytes, offset) {
            offset += 1;
        }
        offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dialect(separator: &str) -> Dialect {
        let (quote, escape, comment) = (Some(b'"'), Some(b'\\'), Some(b'#'));
        Dialect { separator: separator.into(), quote, escape, comment, trim_start: true, trim_end: true }
    }

    #[test]
    fn a_record_is_the_same_wherever_the_text_is_cut() {
        for (separator, text, cells) in [
            (",", "a, b ,,\r\n", &["a", "b", "", ""][..]),
            (",", " \" a,\r\nb\" ,5\" é\n", &[" a,\r\nb", "5\" é"]),
            (",", "\"a\"\"b\",\"c\\\"d\\\\\",\"C:\\temp\",\"\"\n", &["a\"b", "c\"d\\", "C:\\temp", ""]),
            ("\t", "\ta\t\n", &["", "a", ""]),
            ("||", "a|b||\"c\"||d\n", &["a|b", "c", "d"]),
            ("¦", "\"a\"¦¢\n", &["a", "¢"]),
            (",", "# \"a\n", &[]),
            (",", "  \n", &[]),
        ] {
            let (dialect, mut record) = (dialect(separator), Record::default());
            for (cut, _) in text.char_indices() {
                assert_eq!(dialect.split(&text[..cut], false, &mut record), Err(Stop::NeedsMore), "{:?}", &text[..cut]);
            }
            assert_eq!(dialect.split(&format!("{text}next"), false, &mut record), Ok(text.len()));
            assert_eq!(record.cells().collect::<Vec<_>>(), cells);
        }
    }

    #[test]
    fn a_stray_quote_does_not_swallow_rows() {
        let split = |text| dialect(",").split(text, true, &mut Record::default());
        assert_eq!(split("1,\"a\n2,b\n"), Err(Stop::UnclosedQuote(2)));
        assert_eq!(split("1,\"a\n2,\"b\"\n"), Err(Stop::TextAfterQuote(2)));
    }
}
