//! `?`, `*`, `+` and counts, whether greedy, lazy or possessive.

use super::syntax::{Fault, Piece, Reader, Shape};

impl Reader<'_> {
    fn read_counts(&mut self) -> Result<Option<(u32, Option<u32>)>, Fault> {
        self.skip_comments();
        let signs = [("?", (0, Some(1))), ("*", (0, None)), ("+", (1, None))];
        if !self.take("{") {
            return Ok(signs.into_iter().find(|(sign, _)| self.take(sign)).map(|(_, counts)| counts));
        }
        let invalid = || Fault::Invalid(r"a { starts no valid count. Write \{ for the character");
        let count = |digits: &str| match digits.parse::<i32>() {
            Ok(count) if !digits.starts_with(['+', '-']) => Ok(count.unsigned_abs()),
            _ => Err(invalid()),
        };
        let counts = self.take_until('}').map_err(|_| invalid())?;
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let (least, most) = (count(least)?, if most.is_empty() { None } else { Some(count(most)?) });
        if most.is_some_and(|most| most < least) { Err(invalid()) } else { Ok(Some((least, most))) }
    }

    pub fn repeated(&mut self, atom: Piece) -> Result<Piece, Fault> {
        let Some((least, most)) = self.read_counts()? else { return Ok(atom) };
        self.skip_comments();
        let is_lazy = self.take("?");
        let is_possessive = !is_lazy && self.take("+");
        if atom.is_assertion {
            return Ok(if least > 0 { atom } else { Piece::assertion(format!("(?:{}|)", atom.regex)) });
        }
        let is_single = !atom.captures && matches!(atom.shape, Shape::Class | Shape::Literal(_));
        if self.is_behind && most.is_none() && !is_single {
            return Err(Fault::Invalid("a look-behind has no greatest length"));
        }
        if self.is_behind && most.is_none() && std::mem::replace(&mut self.is_unbounded, true) {
            return Err(Fault::Unsupported("its look-behind with two unbounded repetitions"));
        }
        // Java lets a loop end with an empty turn, which sets its groups. So does the backtracking engine,
        // which a look-ahead keeps from handing the loop to the other.
        let has_empty_turn = atom.captures && atom.can_be_empty && most.is_none();
        self.result.has_empty_turn |= has_empty_turn;
        let body = if has_empty_turn && self.is_exact { format!("(?:{}(?=))", atom.regex) } else { atom.regex };
        let most_text = most.map_or_else(String::new, |most| most.to_string());
        let regex = format!("{body}{{{least},{most_text}}}{}", if is_lazy { "?" } else { "" });
        self.result.backtracks |= has_empty_turn && self.is_exact || is_possessive;
        Ok(Piece {
            regex: if is_possessive { format!("(?>{regex})") } else { regex },
            shape: if is_single && (least, most) == (1, None) && !is_lazy { Shape::Run } else { Shape::Other },
            can_be_empty: atom.can_be_empty || least == 0,
            ..Piece::default()
        })
    }
}
