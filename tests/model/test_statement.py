import symbound as sb


def test_coordinates_are_explained_only_where_they_are_shown():
    box = sb.HypothesisClass("dot(w, x)", "w in [-1, 1]^2")
    assert "Coordinate" not in sb.supremum(box, [(1, 2), (3, 4)], [1, -1]).to_text()
    assert sb.supremum(box, sb.Sample.symbolic("n")).to_text().count("Coordinate") == 1
