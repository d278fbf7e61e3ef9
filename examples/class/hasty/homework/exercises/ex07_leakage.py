def naive_encode(categories, target):
    return target.groupby(categories).transform("mean")


def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    codes = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    return codes.fillna(target.mean())


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    return new_categories.map(codes)


def holdout_typical_price(train, new):
    exact = train.groupby(["model", "year"])["price"].median().rename("exact")
    by_model = train.groupby("model")["price"].median().rename("by_model")
    rows = new[["model", "year"]].join(exact, on=["model", "year"]).join(by_model, on="model")
    return (
        rows["exact"].mask(rows["exact"].isna(), rows["by_model"]).fillna(train["price"].median())
    )
