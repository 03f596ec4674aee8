//! Reads arithmetic as statements write it: `2*10^5`, `2e5`, `N(N-1)/2`, `min(N, M)`, `|S|`.

use super::down::OUTER_INDEX;
use super::names::{Names, Term};
use super::spelling::group_length;
use super::words::run;
use crate::input::expr::{Expr, MAX_PLACES, MAX_VALUE, Op, parse_fixed};

const MAX_DEPTH: usize = 24;
const MAX_OPERANDS: usize = 64;

/// What `Expr::Var(n)` stands for in a parsed expression.
#[derive(Clone)]
pub enum Operand {
    Term(Term),
    /// `i`, `j`, `k` or `OUTER_INDEX`.
    Index(char),
}

/// An offset in the text, and a cause.
pub type Failure = (usize, String);

/// Reads all of `text`. Its names are appended to `operands`.
pub fn parse(text: &str, names: &Names, operands: &mut Vec<Operand>) -> Result<Expr, Failure> {
    let (expr, length) = parse_start(text, names, operands, true)?;
    match text[length..].trim_start() {
        "" => Ok(expr),
        rest => Err((text.len() - rest.len(), format!("`{rest}` can't be read here"))),
    }
}

/// Reads as much as makes an expression, and gives its length. Unless `spaces_multiply`, a word
/// after a space ends it, as in a sentence.
pub fn parse_start(
    text: &str,
    names: &Names,
    operands: &mut Vec<Operand>,
    spaces_multiply: bool,
) -> Result<(Expr, usize), Failure> {
    let mut parser = Parser { text, at: 0, names, operands, spaces_multiply, depth: 0, atoms: 0 };
    Ok((parser.sum()?, parser.at))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    names: &'a Names,
    operands: &'a mut Vec<Operand>,
    spaces_multiply: bool,
    depth: usize,
    atoms: usize,
}

/// Works out an operation on constants, unless the result is too large to hold.
fn combine(op: Op, left: Expr, right: Expr) -> Expr {
    let to_places = |digits: i128, places: i128| {
        let places = u32::try_from(places).ok().filter(|&places| places <= MAX_PLACES)?;
        (digits.abs() < MAX_VALUE).then(|| Expr::fixed(digits, places))
    };
    let exact = match (op, &left, &right) {
        (Op::Pow, Expr::Number(10), Expr::Number(power @ ..0)) => to_places(1, -power),
        (Op::Sub, Expr::Number(0), Expr::Decimal(digits, places)) => {
            Some(Expr::Decimal(-digits, *places))
        }
        (Op::Mul, Expr::Number(factor), Expr::Decimal(digits, places))
        | (Op::Mul, Expr::Decimal(digits, places), Expr::Number(factor)) => {
            // `2.5 * 10^5` is an integer.
            let (product, unit) = (digits.saturating_mul(*factor), 10_i128.pow(*places));
            if factor % unit == 0 {
                to_places(product / unit, 0)
            } else {
                to_places(product, (*places).into())
            }
        }
        (_, Expr::Number(_), Expr::Number(_)) => Expr::binary(op, left.clone(), right.clone())
            .constant()
            .and_then(|value| to_places(value, 0)),
        _ => None,
    };
    exact.unwrap_or_else(|| Expr::binary(op, left, right))
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    fn fail<T>(&self, cause: impl Into<String>) -> Result<T, Failure> {
        Err((self.text.len() - self.rest().len(), cause.into()))
    }

    fn advance(&mut self, length: usize) {
        self.at = self.text.len() - self.rest().len() + length;
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        if is_there {
            self.advance(start.len());
        }
        is_there
    }

    fn sum_until(&mut self, closer: &str) -> Result<Expr, Failure> {
        let inner = self.sum()?;
        if self.eat(closer) { Ok(inner) } else { self.fail(format!("expected `{closer}`")) }
    }

    fn sum(&mut self) -> Result<Expr, Failure> {
        let mut sum = if self.rest().starts_with('-') { Expr::Number(0) } else { self.product()? };
        while let Some(op) = self.operator([("+", Op::Add), ("-", Op::Sub)]) {
            sum = combine(op, sum, self.product()?);
        }
        Ok(sum)
    }

    fn operator(&mut self, operators: [(&str, Op); 2]) -> Option<Op> {
        operators.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, op)| op)
    }

    fn product(&mut self) -> Result<Expr, Failure> {
        let mut product = self.power()?;
        loop {
            let next = if self.spaces_multiply { self.rest() } else { &self.text[self.at..] };
            let is_implied =
                next.starts_with(|letter: char| letter.is_alphabetic() || letter == '(');
            let op = self.operator([("*", Op::Mul), ("/", Op::Div)]);
            let Some(op) = op.or(is_implied.then_some(Op::Mul)) else { return Ok(product) };
            let factor = self.power()?;
            if op == Op::Div && factor == Expr::Number(0) {
                return self.fail("this divides by zero");
            }
            product = combine(op, product, factor);
        }
    }

    fn power(&mut self) -> Result<Expr, Failure> {
        (self.depth, self.atoms) = (self.depth + 1, self.atoms + 1);
        if self.depth > MAX_DEPTH || self.atoms > MAX_OPERANDS {
            return self.fail(format!(
                "an expression may have {MAX_OPERANDS} operands, nested {MAX_DEPTH} deep"
            ));
        }
        let mut power = self.atom()?;
        if self.eat("^") {
            let sign = Expr::Number(if self.eat("-") { -1 } else { 1 });
            let exponent = match self.power()? {
                exponent if sign == Expr::Number(1) => exponent,
                exponent => combine(Op::Mul, sign, exponent),
            };
            power = combine(Op::Pow, power, exponent);
        }
        self.depth -= 1;
        Ok(power)
    }

    fn atom(&mut self) -> Result<Expr, Failure> {
        for (opener, closer) in [("(", ")"), ("{", "}")] {
            if self.eat(opener) {
                return self.sum_until(closer);
            }
        }
        if self.eat("|") {
            return Ok(Expr::Abs(Box::new(self.sum_until("|")?)));
        }
        if self.eat("frac{") {
            return Ok(combine(Op::Div, self.sum_until("}")?, self.power()?));
        }
        for (opener, op) in [("min(", Op::Min), ("max(", Op::Max)] {
            if self.eat(opener) {
                return Ok(combine(op, self.sum_until(",")?, self.sum_until(")")?));
            }
        }
        match self.rest().chars().next() {
            Some('0'..='9') => self.number(),
            Some(letter) if letter.is_alphabetic() || letter == OUTER_INDEX => {
                let operand = self.name(letter)?;
                self.operands.push(operand);
                Ok(Expr::Var(self.operands.len() - 1))
            }
            _ => self.fail("expected a number or a name"),
        }
    }

    fn number(&mut self) -> Result<Expr, Failure> {
        let rest = self.rest();
        let digits = |from: usize| run(&rest[from..], |letter| letter.is_ascii_digit());
        let mut end = digits(0);
        while rest[end..].starts_with([',', '\'', '_']) && digits(end + 1) == 3 {
            end += 4;
        }
        if rest[end..].starts_with('.') && digits(end + 1) > 0 {
            end += 1 + digits(end + 1);
        }
        let Some((value, places)) =
            parse_fixed(rest[..end].replace([',', '\'', '_'], "").as_bytes())
        else {
            return self.fail("this number has too many digits; write it as a power of 10");
        };
        let mut number = Expr::fixed(value, places);
        if rest[end..].starts_with(['e', 'E']) {
            let start = end + 1 + usize::from(rest[end + 1..].starts_with('-'));
            if let Ok(exponent) = rest[end + 1..start + digits(start)].parse::<i32>() {
                end = start + digits(start);
                let power = combine(Op::Pow, Expr::Number(10), Expr::Number(exponent.into()));
                number = combine(Op::Mul, number, power);
            }
        }
        self.advance(end);
        Ok(number)
    }

    fn name(&mut self, first: char) -> Result<Operand, Failure> {
        let rest = self.rest();
        let name = &rest[..run(rest, |letter| letter.is_alphanumeric() || letter == '\'')];
        let (mut end, mut subscripts) = (name.len(), Vec::new());
        while rest[end..].starts_with(['_', '[']) {
            end += usize::from(rest[end..].starts_with('_'));
            let group = group_length(&rest[end..]);
            let length = group.unwrap_or_else(|| run(&rest[end..], char::is_alphanumeric));
            if length == 0 {
                self.advance(end);
                return self.fail(format!("the subscript of `{name}` is empty or not closed"));
            }
            let trim = usize::from(group.is_some());
            let subscript = rest[end + trim..end + length - trim].replace(' ', "");
            let is_wrapped = group_length(&subscript) == Some(subscript.len());
            subscripts.push(if is_wrapped {
                subscript[1..subscript.len() - 1].into()
            } else {
                subscript
            });
            end += length;
        }
        let index = subscripts.join(",");
        let is_letter = |letter: char| self.names.find(&letter.to_string(), "").is_some();
        // After `p_i`, an `i` is that subscript, even where some value is called `i` too.
        let is_subscript = matches!(&rest[..end], "i" | "j" | "k")
            && self.operands.iter().any(|seen| matches!(seen, Operand::Term(term) if term.index.split(',').any(|one| one == name)));
        let (operand, length) = if !is_subscript && let Some(term) = self.names.find(name, &index) {
            (Operand::Term(term), end)
        } else if first == OUTER_INDEX || matches!(&rest[..end], "i" | "j" | "k") {
            (Operand::Index(first), 1)
        } else if let Some(term) = self.names.find_in_any_case(name, &index) {
            (Operand::Term(term), end)
        } else if let Some(term) = self.names.find(&first.to_string(), "")
            && name.chars().all(is_letter)
        {
            // `NM` is a product.
            (Operand::Term(term), first.len_utf8())
        } else {
            return self.fail(self.names.unknown(name));
        };
        self.advance(length);
        Ok(operand)
    }
}
