"""The peer on a messy table: pandas, told all that is odd about the file, and reading only the columns that it needs."""

import json
import resource
import sys

import pandas

table = pandas.read_csv(sys.argv[1], sep=";", decimal=",", thousands=".", skiprows=2, usecols=["region", "amount"])
totals = int(sys.argv[2])
total = table[: len(table) - totals].groupby("region")["amount"].sum().sum()
usage = resource.getrusage(resource.RUSAGE_SELF)
print(json.dumps({"sum": total, "mb": usage.ru_maxrss / 1024, "cpu": usage.ru_utime + usage.ru_stime}))
