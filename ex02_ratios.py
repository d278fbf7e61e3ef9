# Відношення
def price_ratio(price, typical):
    return price / typical
