//! Why a solver fails. No verdict depends on anything here.
