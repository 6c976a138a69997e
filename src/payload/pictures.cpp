// A QR code as PNG, as SVG, and for a terminal.
#include <png.h>

#include "edhs/payload.hpp"

namespace edhs {
namespace {

constexpr std::size_t kPixelsPerModule = 8;

}  // namespace

Bytes QrCode::png() const {
    const std::size_t side = width_ * kPixelsPerModule;
    Bytes pixels(side * side);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        pixels[i] = is_dark(i % side / kPixelsPerModule, i / side / kPixelsPerModule) ? 1 : 0;
    }
    constexpr std::uint8_t kPalette[] = {255, 0};
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = image.height = static_cast<png_uint_32>(side);
    image.format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP;
    image.colormap_entries = 2;

    Bytes file(pixels.size());  // Eight times what the image needs uncompressed.
    png_alloc_size_t size = file.size();
    if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, kPalette) == 0) {
        throw Error(std::string("cannot make the PNG: ") + image.message);
    }
    file.resize(size);
    return file;
}

std::string QrCode::svg() const {
    const std::string side = std::to_string(width_);
    const std::string pixels = std::to_string(width_ * kPixelsPerModule);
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
