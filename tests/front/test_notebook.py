import pytest


@pytest.mark.slow
def test_the_tour_runs_in_a_kernel_and_is_typeset(examples):
    import nbclient
    import nbformat

    notebook = nbformat.read(examples / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert {output.output_type for output in outputs} == {"execute_result"}
    refuted, proved, *_ = (output.data.get("text/markdown") for output in outputs)
    assert refuted.startswith("**refuted** &emsp; $") and "*counterexample:*" in refuted
    assert proved.startswith("**proved**") and "*rules:*" in proved
    assert any("image/png" in output.data for output in outputs)
