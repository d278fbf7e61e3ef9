import pandas as pd
from sklearn.preprocessing import PolynomialFeatures


def outside_corridor(price, typical, factor=2.0):
    ratio = price / typical
    return (ratio.notna() & ~ratio.between(1 / factor, factor)).astype(int)


def cross_categories(first, second):
    return pd.DataFrame({"a": first, "b": second}).groupby(["a", "b"]).ngroup()


def polynomial_features(frame):
    terms = PolynomialFeatures(degree=(2, 2), include_bias=False)
    values = terms.fit_transform(frame.to_numpy(dtype=float))
    return pd.DataFrame(values, index=frame.index, columns=terms.get_feature_names_out())
