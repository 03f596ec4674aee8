//! The old names of what has moved.

pub fn bare_ids(expr: &super::expr::Expr) -> Vec<super::expr::Id> {
    expr.bare_ids()
}

#[cfg(test)]
impl super::InputSpec {
    pub fn parse(file: &[u8], samples: &[&[u8]]) -> Result<Self, crate::statement::SpecError> {
        crate::statement::read_spec(file, samples)
    }
}
