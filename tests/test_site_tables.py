"""pandas gives the name of an index a row of its own. The site puts it in the corner."""

import re

import pandas as pd

from chemolab.site.page import cornered
from chemolab.translation import speaking


def heads(table):
    head = cornered(table.to_html()).partition("</thead>")[0]
    return [re.findall("<th[^e>]*>(.*?)</th>", row) for row in head.split("</tr>")[:-1]]


def test_the_names_of_rows_and_columns_share_the_corner():
    table = pd.DataFrame({"class": [1], "a": [2]})
    assert heads(table) == [["", "class", "a"]]
    assert heads(table.rename_axis("<b>")) == [["&lt;b&gt;", "class", "a"]]
    with speaking("zh"):  # a column keeps the name that code knows it by
        assert heads(table.rename_axis("sample")) == [["样本", "class", "a"]]
        assert heads(table.rename_axis(index="class", columns="group"))[0][0] == "类别 \\ 组"


def test_a_table_with_several_levels_is_left_alone():
    table = pd.DataFrame({"a": [1, 1], "b": [2, 3], "c": [4, 5]}).set_index(["a", "b"])
    for html in table.to_html(), table.unstack().to_html():
        assert cornered(html) == html
