"""Every fixed word and mark, as (LaTeX, text). Saved results hold only these keys, never LaTeX."""

MARKS = {
    "=": ("=", "="), "≈": (r"\approx", "≈"), "≤": (r"\le", "≤"), "≥": (r"\ge", "≥"), "<": ("<", "<"),
    ">": (">", ">"), "≠": (r"\ne", "≠"), "∈": (r"\in", "∈"), "↦": (r"\mapsto", "↦"), ":": (":", ":"),
    "∪": (r"\cup", "∪"), "and": (r"\ \text{and}\ ", "and"), "or": (r"\ \text{or}\ ", "or"),
    "R": (r"\mathbb{R}", "ℝ"), "…": (r"\dots", "…"), "none": (r"\text{--}", "–"),
    "yes": (r"\text{yes}", "yes"), "no": (r"\text{no}", "no"),
    "sigma": (r"\sigma", "σ"), "VC": (r"\operatorname{VC}", "VC"), "sup": (r"\sup", "sup"),
    "∼": (r"\sim", "∼"), "loss": (r"\ell", "loss"),
    "inf": (r"\inf", "inf"), "KL": (r"\operatorname{KL}", "KL"), "kl": (r"\operatorname{kl}", "kl"),
    "‖": (r"\,\|\,", "‖"), "|": (r"\mid", "|"), "⊆": (r"\subseteq", "⊆"), "∘": (r"\circ", "∘"),
    "→": (r"\to", "→"), "⇔": (r"\iff", "⇔"), "O": ("O", "O"), "tr": (r"\operatorname{tr}", "tr"),
    "argmin": (r"\operatorname*{arg\,min}", "argmin"), "cost": (r"\operatorname{cost}", "cost"),
    "Cov": (r"\operatorname{Cov}", "Cov"), "Bias": (r"\operatorname{Bias}", "Bias"),
    "CV": (r"\operatorname{CV}", "CV"), "pen": (r"\operatorname{pen}", "pen"),
    "ERM": (r"\mathrm{ERM}", "ERM"), "rank": (r"\operatorname{rank}", "rank"), "T": (r"\top", "T"),
    "+": ("+", "+"), "±": (r"\pm", "±"), "∉": (r"\notin", "∉"), "∅": (r"\emptyset", "∅"),
    "erfc": (r"\operatorname{erfc}", "erfc"), "Si": (r"\operatorname{Si}", "Si"),
    "Ci": (r"\operatorname{Ci}", "Ci"), "Ei": (r"\operatorname{Ei}", "Ei"),
    "Var": (r"\operatorname{Var}", "Var"),
    **{
        name: (rf"\operatorname{{{name}}}", name)
        for name in ("Uniform", "Normal", "Bernoulli", "Exponential", "Mixture", "Categorical", "Binomial")
    },
    "E": (r"\mathbb{E}", "E"), "M": ("M", "M"), "S": ("S", "S"), "·": (r"\cdot", "·"),
    "max": (r"\max", "max"), "min": (r"\min", "min"),
    "conv": (r"\operatorname{conv}", "conv"), "not": (r"\text{not}\,", "not"),
    "indicator": (r"\mathbf{1}", "indicator"), "sum": (r"\operatorname{sum}", "sum"),
    "sign": (r"\operatorname{sign}", "sign"), "relu": (r"\operatorname{relu}", "relu"),
    "sigmoid": (r"\operatorname{sigmoid}", "sigmoid"), "floor": (r"\operatorname{floor}", "floor"),
    "erf": (r"\operatorname{erf}", "erf"), "gamma": (r"\Gamma", "Γ"),
    "atan": (r"\arctan", "atan"), "log2": (r"\log_2", "log2"),
    **{name: ("\\" + name, name) for name in ("exp", "log", "ln", "sin", "cos", "tan")},
    **{name: ("\\" + name, name) for name in ("sinh", "cosh", "tanh")},
}  # fmt: skip
