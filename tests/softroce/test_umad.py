from .guest import BUILD


def test_engine_against_the_kernels_umad(guest):
    result = guest.run(f"'{BUILD}/tests/softroce/kernel_umad'")
    assert result.status == 0, result.out + result.err
