import pytest


@pytest.fixture
def write_job(tmp_path, site):
    """Writes a job of one source, whose first line of content is line 3."""

    def write(source, rest="", options="", start="/"):
        file = tmp_path / "job.xml"
        file.write_text(
            f'<job name="shop" database="test.pb">\n'
            f'<source delay="0" retries="0" {options}><start>{site.url}{start}</start>\n'
            f"{source}\n</source>\n{rest}\n</job>",
            encoding="utf-8",
        )
        return file

    return write
