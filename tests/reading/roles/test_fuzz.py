"""Damaged files give a result or an `InputError`, and nothing else. Set MCCSTATS_FUZZ for a longer hunt."""

import os
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_layouts import PREDICTIONS, SAME_TABLE, WEKA, WEKA_ROWS

import mccstats as ms

SAMPLES = {
    **SAME_TABLE,
    "Weka": "\n".join([",".join(WEKA), *WEKA_ROWS]),
    "ARFF": "@relation r\n@attribute method {a,b}\n@attribute 'mcc' real\n@data\na,0.5\n'b',?\n",
    "counts": "dataset,method,fold,tp,fp,fn,tn,IR\nx,A,1,6,2,4,88,9\nx,B,1,0,0,10,90,9\n",
    "search": "params,split0_test_score,split1_test_score,mean_test_score\n\"{'a': 1}\",.1,.2,.15\nb,.3,.4,.35\n",
    "tidymodels": "id,.metric,.estimate,.config\nFold1,mcc,.1,a\nFold2,mcc,.2,a\nFold1,f1,.3,b\n",
    "splits": "fit_time,score_time,test_score,n_train,n_test\n1,2,0.5,9,1\n1,2,0.6,9,1\n",
    "predictions": PREDICTIONS["labels and scores"].round(2).iloc[::15].to_csv(index=False),
}
PIECES = [*",;\t|&{}[]()\"'\\%$~-.0 \n\r\0", "\\\\", "±", "NA", "1e999", "9" * 30, "mean", "mcc", "method", "fold", "é"]
PIECES += ["dataset", "metric", "IR", "y_true", "@data", r"\multicolumn{3}{c}{", "group", "undefined", "score", "sd"]


def damaged(content, rng):
    content = content.encode() if isinstance(content, str) else content
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 0, 1, 3, 12, 60])
        piece = rng.choice([b"", rng.choice(PIECES).encode(), rng.choice(PIECES).encode(), content[start:end] * 2])
        content = content[:start] + piece + content[end:]
    return content


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(save, name):
    rng = random.Random(name)
    for _ in range(int(os.environ.get("MCCSTATS_FUZZ", 12))):
        content = damaged(SAMPLES[name], rng)
        try:
            assert ms.compare(save(content)).headline
        except ms.InputError as error:
            assert "results.csv" in str(error), content
        except Exception as error:
            pytest.fail(f"{error!r} on {content!r}")


@pytest.mark.parametrize("metadata", [b"{", b"{}", b"[]", b'{"columns": 1, "index_columns": 2}'])
def test_parquet_with_damaged_pandas_metadata(tmp_path, metadata):
    table = pa.table({"method": ["a", "b"], "mcc": [0.1, 0.2]}).replace_schema_metadata({"pandas": metadata})
    pq.write_table(table, tmp_path / "results.parquet")
    with pytest.raises(ms.InputError, match="cannot be read as Parquet"):
        ms.read_results(tmp_path / "results.parquet")
