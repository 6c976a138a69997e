// A QR code as PNG, as SVG, and for a terminal.
#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <new>

#include "edhs/payload.hpp"
#include "edhs/qr.hpp"

namespace edhs {
namespace {

void check_scale(unsigned scale) {
    if (scale >= 1 && scale <= QrCode::kMaxScale) return;
    throw Error(ErrorKind::bad_argument,
                "a module is from 1 to " + std::to_string(QrCode::kMaxScale) + " pixels wide");
}

/// Writes a square of one bit for each pixel, in which each of `rows` stands `scale` times. It fails only
/// for want of memory. libpng reports that by longjmp, so nothing here has a destructor.
bool write_png(Bytes& file, ByteView rows, png_uint_32 side, unsigned scale) {
    const auto fail = [](png_structp png, png_const_charp) { png_longjmp(png, 1); };
    const auto append = [](png_structp png, png_bytep bytes, std::size_t size) {
        try {
            Bytes& out = *static_cast<Bytes*>(png_get_io_ptr(png));
            out.insert(out.end(), bytes, bytes + size);
            return;
        } catch (const std::bad_alloc&) {
            // A jump out of the handler would leak the exception.
        }
        png_longjmp(png, 1);
    };
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info = png_create_info_struct(png);
    if (info == nullptr) {
        png_destroy_write_struct(&png, nullptr);
        return false;
    }
    if (setjmp(png_jmpbuf(png)) != 0) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, side, side, 1, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_compression_level(png, 1);
    png_set_compression_mem_level(png, 4);
    png_write_info(png, info);
    const std::size_t stride = (side + 7) / 8;
    for (png_uint_32 y = 0; y < side; ++y) png_write_row(png, &rows[y / scale * stride]);
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return true;
}

}  // namespace

Bytes QrCode::png(unsigned scale) const {
    check_scale(scale);
    const std::size_t side = width_ * scale, stride = (side + 7) / 8;
    Bytes rows(width_ * stride);
    for (std::size_t y = 0; y < width_; ++y) {
        std::uint8_t* out = &rows[y * stride];
        unsigned bits = 0, count = 0;  // The pixels that do not yet fill a byte; 1 is white.
        for (std::size_t x = 0; x < width_; ++x) {
            const unsigned shade = dark_[y * width_ + x] ? 0 : 0xff;
            for (unsigned left = scale; left != 0;) {
                const unsigned step = std::min(left, 8U);
                bits = bits << step | shade >> (8 - step);
                left -= step;
                if ((count += step) >= 8) *out++ = static_cast<std::uint8_t>(bits >> (count -= 8));
            }
        }
        if (count != 0) *out = static_cast<std::uint8_t>(bits << (8 - count));
    }
    Bytes file;
    if (!write_png(file, rows, static_cast<png_uint_32>(side), scale)) throw std::bad_alloc();
    return file;
}

std::string QrCode::svg(unsigned scale) const {
    check_scale(scale);
    const std::string side = std::to_string(width_);
    const std::string pixels = std::to_string(width_ * scale);
    std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + pixels + R"(" height=")" +
                      pixels + R"(" viewBox="0 0 )" + side + " " + side +
                      R"(" shape-rendering="crispEdges">)" + "\n" +
                      R"(<rect width="100%" height="100%" fill="#fff"/>)" + "\n" + R"(<path fill="#000" d=")";
    for (std::size_t y = 0; y < width_; ++y) {
        for (std::size_t x = 0; x < width_; ++x) {
            const std::size_t start = x;
            while (is_dark(x, y)) ++x;  // The quiet zone ends every run.
            if (x == start) continue;
            svg.append("M").append(std::to_string(start)).append(" ").append(std::to_string(y));
            svg.append("H").append(std::to_string(x)).append("v1H").append(std::to_string(start)).append("z");
        }
    }
    return svg + "\"/>\n</svg>\n";
}

std::string QrCode::text(bool colors) const {
    constexpr std::string_view kByDarkHalves[2][2] = {{"█", "▀"}, {"▄", " "}};
    std::string text;
    for (std::size_t y = 0; y < width_; y += 2) {
        if (colors) text += "\x1b[97;40m";
        for (std::size_t x = 0; x < width_; ++x) {
            text += kByDarkHalves[is_dark(x, y) ? 1 : 0][y + 1 < width_ && is_dark(x, y + 1) ? 1 : 0];
        }
        text += colors ? "\x1b[0m\n" : "\n";
    }
    return text;
}

}  // namespace edhs
