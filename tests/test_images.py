import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageCms, ImageFile, ImageOps, PngImagePlugin

from sirr_bench.errors import UserError
from sirr_bench.images import list_images, read_aligned, read_photograph, read_pixels, write_pixels

PIXELS = np.random.default_rng(0).integers(0, 256, (7, 11, 3), dtype=np.uint8)
GREY = PIXELS[..., 0]
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
LOSSLESS = {".webp": {"lossless": True}, ".heic": {"quality": -1, "chroma": 444, "matrix_coefficients": 0}}


def saved(path, image, **options):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    if path.suffix.lower() == ".heic":
        pillow_heif.from_pillow(image).save(path, **LOSSLESS[".heic"], **options)
        return path
    image.save(path, **LOSSLESS.get(path.suffix.lower(), {}), **options)
    return path


def png(path, width, height, depth, rows):
    """An RGB PNG of a kind that Pillow does not write."""
    header = struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)), b"IEND"]
    framed = [struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    return path


def linear_grey_profile():
    white = b"XYZ " + struct.pack(">4x3i", 63190, 65536, 54061)
    curve = b"curv" + struct.pack(">4xIH2x", 1, 256)
    table = struct.pack(">I4sII4sII", 2, b"wtpt", 156, len(white), b"kTRC", 176, len(curve))
    header = struct.pack(">I4xI12s12x4s28x12s48x", 192, 0x02100000, b"mntrGRAYXYZ ", b"acsp", white[8:])
    return header + table + white + curve


@pytest.mark.parametrize(
    "suffix", [".png", ".PNG", ".webp", ".tiff", ".bmp", ".heic", ".gif", ".ppm", ".jp2", ".qoi", ".tga", ".sgi"]
)
def test_every_format_gives_the_same_pixels(tmp_path, suffix):
    assert np.array_equal(read_pixels(saved(tmp_path / f"café 窓{suffix}", PIXELS)), PIXELS)


def test_a_phone_photograph_is_read_whatever_its_extension_says(tmp_path):
    assert np.array_equal(read_pixels(saved(tmp_path / "a.heic", PIXELS).rename(tmp_path / "a.JPG")), PIXELS)


@pytest.mark.parametrize("suffix", [".png", ".webp", ".tiff", ".heic", ".jpg", ".avif"])
def test_exif_rotation_is_applied_once(tmp_path, suffix):
    exif = Image.Exif()
    exif[274] = 6
    plain = read_pixels(saved(tmp_path / f"plain{suffix}", PIXELS))
    turned = read_pixels(saved(tmp_path / f"turned{suffix}", PIXELS, exif=exif.tobytes()))
    assert np.array_equal(turned, np.rot90(plain, -1))


@pytest.mark.parametrize("orientation", range(9))
def test_every_orientation_is_turned_as_pillow_turns_it(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    path = saved(tmp_path / "a.png", PIXELS, exif=exif)
    with Image.open(path) as image:
        assert np.array_equal(read_pixels(path), ImageOps.exif_transpose(image))


def test_faults_in_other_exif_tags_do_not_stop_the_rotation(tmp_path):
    tags = struct.pack("<HHHIIHHI4sI", 2, 274, 3, 1, 6, 282, 2, 3, b"72", 0)  # the resolution is text
    turned = saved(tmp_path / "turned.jpg", PIXELS, exif=b"Exif\0\0II*\0\x08\0\0\0" + tags, dpi=(72, 72))
    assert np.array_equal(read_pixels(turned), np.rot90(read_pixels(saved(tmp_path / "plain.jpg", PIXELS)), -1))


def test_a_png_with_megabytes_of_metadata(tmp_path):
    history = PngImagePlugin.PngInfo()
    history.add_text("Raw profile type xmp", "x" * 3_000_000, zip=True)
    assert np.array_equal(read_pixels(saved(tmp_path / "a.png", PIXELS, pnginfo=history)), PIXELS)


def test_16_bit_tiffs_from_scanners_are_read_right_or_refused(tmp_path):
    tifffile.imwrite(tmp_path / "grey.tif", ~(GREY.astype(np.uint16) * 257), photometric="miniswhite")
    assert np.array_equal(read_pixels(tmp_path / "grey.tif")[..., 0], GREY)
    planes = PIXELS.transpose(2, 0, 1).astype(np.uint16) * 257
    tifffile.imwrite(tmp_path / "planes.tif", planes, photometric="rgb", planarconfig="separate")
    with pytest.raises(UserError, match=r"planes\.tif .* Save it interleaved"):
        read_pixels(tmp_path / "planes.tif")


@pytest.mark.filterwarnings("ignore:Truncated File Read")
def test_a_tiff_that_has_lost_only_its_profile_is_truncated_too(tmp_path):
    path = saved(tmp_path / "a.tiff", PIXELS, compression="tiff_lzw", icc_profile=SRGB)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UserError, match="cut short"):
        read_photograph(path)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("grey", [GREY, GREY.astype(np.uint16) * 257, np.dstack([GREY, np.full_like(GREY, 255)])])
def test_grey_of_any_depth(tmp_path, grey, suffix):
    assert np.array_equal(read_pixels(saved(tmp_path / f"a{suffix}", grey)), np.dstack([GREY] * 3))


@pytest.mark.parametrize("suffix", [".pgm", ".jp2"])
def test_16_bit_grey_in_other_formats(tmp_path, suffix):
    assert np.array_equal(read_pixels(saved(tmp_path / f"a{suffix}", GREY.astype(np.uint16) * 257))[..., 0], GREY)


def test_deep_colour_in_jpeg_2000_is_refused(tmp_path):
    content = saved(tmp_path / "a.j2k", PIXELS).read_bytes()
    (tmp_path / "a.j2k").write_bytes(content.replace(b"\x07\x01\x01" * 3, b"\x0f\x01\x01" * 3))
    with pytest.raises(UserError, match="more than 8 bits a colour"):
        read_pixels(tmp_path / "a.j2k")


def test_an_animation_is_no_layer_and_a_raw_files_preview_is_no_image(tmp_path):
    path = saved(tmp_path / "a.gif", PIXELS, save_all=True, append_images=[Image.fromarray(~PIXELS)])
    with pytest.raises(UserError, match="is an animation"):
        read_pixels(path)
    assert np.array_equal(read_photograph(path)[0], PIXELS)
    tifffile.imwrite(tmp_path / "a.tif", PIXELS, subfiletype=1)
    for path in (tmp_path / "a.tif", saved(tmp_path / "b.tif", PIXELS).rename(tmp_path / "b.NEF")):
        with pytest.raises(UserError, match="Convert"):
            read_photograph(path)


def test_16_bit_colour(tmp_path):
    rows = [(row.astype(np.uint16) * 257).astype(">u2").tobytes() for row in PIXELS]
    assert np.array_equal(read_pixels(png(tmp_path / "a.png", 11, 7, 16, rows)), PIXELS)


def test_palette_and_opaque_alpha(tmp_path):
    palette = Image.fromarray(np.arange(GREY.size, dtype=np.uint8).reshape(GREY.shape))
    palette.putpalette(PIXELS.tobytes())
    assert np.array_equal(read_pixels(saved(tmp_path / "p.png", palette)), PIXELS)
    assert np.array_equal(read_pixels(saved(tmp_path / "a.png", Image.fromarray(PIXELS).convert("RGBA"))), PIXELS)


def test_transparency_is_refused_in_benchmarks_and_white_in_photographs(tmp_path):
    alpha = np.full_like(GREY, 255)
    alpha[0] = 0
    path = saved(tmp_path / "a.png", np.dstack([PIXELS, alpha]))
    with pytest.raises(UserError, match=r"a\.png has transparent"):
        read_pixels(path)
    pixels, _ = read_photograph(path)
    assert (pixels[0] == 255).all()
    assert np.array_equal(pixels[1:], PIXELS[1:])


def test_cmyk_is_refused_in_benchmarks_and_converted_in_photographs(tmp_path):
    path = saved(tmp_path / "a.tiff", Image.fromarray(PIXELS).convert("CMYK"))
    with pytest.raises(UserError, match=r"a\.tiff holds CMYK"):
        read_pixels(path)
    assert np.array_equal(read_photograph(path)[0], PIXELS)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".heic"])
def test_an_rgb_profile_travels_to_the_output(tmp_path, suffix):
    write_pixels(tmp_path / "out.png", *read_photograph(saved(tmp_path / f"a{suffix}", PIXELS, icc_profile=SRGB)))
    with Image.open(tmp_path / "out.png") as output:
        assert output.info["icc_profile"] == SRGB


def test_a_grey_profile_is_applied_since_an_rgb_file_cannot_carry_it(tmp_path):
    path = saved(tmp_path / "a.png", np.full((1, 1), 128, np.uint8), icc_profile=linear_grey_profile())
    pixels, profile = read_photograph(path)
    assert profile is None
    assert pixels.ravel() == pytest.approx([255 * (1.055 * (128 / 255) ** (1 / 2.4) - 0.055)] * 3, abs=1)


@pytest.mark.parametrize(
    "suffix", [".jpg", ".png", ".webp", ".tiff", ".bmp", ".heic", ".avif", ".gif", ".ppm", ".jp2", ".qoi", ".tga"]
)
@pytest.mark.parametrize("kept", [0, 0.02, 0.9])
def test_a_truncated_file_is_named_even_when_a_library_allows_them(tmp_path, monkeypatch, suffix, kept):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    path = saved(tmp_path / f"cut{suffix}", np.random.default_rng(0).integers(0, 256, (48, 48, 3), dtype=np.uint8))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(UserError, match=f"cut{suffix}"):
        read_pixels(path)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [17_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    with pytest.raises(UserError, match="more than 256,000,000 pixels"):
        read_pixels(png(tmp_path / "a.png", side, side, 8, []))


def test_floats_are_refused(tmp_path):
    with pytest.raises(UserError, match="unknown range"):
        read_photograph(saved(tmp_path / "a.tiff", GREY.astype(np.float32)))


def test_layers_of_unequal_size_are_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.png is 11×7, .*b\.png is 11×6"):
        read_aligned(saved(tmp_path / "a.png", PIXELS), saved(tmp_path / "b.png", PIXELS[1:]))


def test_listing_skips_junk_and_survives_a_link_that_loops(tmp_path):
    for name in ["a.JPG", "b/c.png", "._a.JPG", ".DS_Store", "Thumbs.db", "__MACOSX/a.JPG", ".cache/d.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b/up").symlink_to(tmp_path)
    assert list_images(tmp_path) == [tmp_path / "a.JPG"]
    assert list_images(tmp_path, recursive=True) == [tmp_path / "a.JPG", tmp_path / "b/c.png"]


def test_threads_read_the_same(tmp_path):
    paths = [saved(tmp_path / f"a{suffix}", PIXELS) for suffix in (".png", ".webp", ".tiff", ".heic")]
    with ThreadPoolExecutor(8) as pool:
        assert all(np.array_equal(pixels, PIXELS) for pixels in pool.map(read_pixels, paths * 8))
