#include "gate/serve.hpp"

#include <unistd.h>

#include "cli/console.hpp"
#include "edhs/qr.hpp"
#include "gate/api.hpp"

namespace edhs::gate {
namespace {

class Serve final : public cli::Command {
public:
    void describe(cli::Usage& usage) override {
        usage.program = "edhs-gate";
        usage.summary = "Serve the ticket page to phones, and admit each ticket once among them all";
        usage.details =
            "The first line on stdout is the stewards' link, whose token stays the same for one database. "
            "edhs batch-unpack may use that database meanwhile. Phones need HTTPS for the camera, which is a "
            "reverse proxy's job.";
        usage.examples = {"edhs-gate -p office.pub --accept 'gala-2031;' --seen gate.db --create"};
        usage.add({"--listen", "HOST:PORT",
                   "Where to listen; 127.0.0.1:8080 by default. Port 0 takes a free one", &listen_});
        usage.add({"--url", "URL", "Where phones reach it through a proxy, for the link", &url_});
        usage.add({"--site", "DIR", "The page to serve, in place of the one that was installed", &site_});
        usage.add({"--new-token", "", "Make a new link, and shut out whoever has the old one", &new_token_});
        flags_.describe(usage, true);
    }

    cli::Exit run() override {
        cli::refuse_shared_stdin(flags_.unpacking.paths());
        const std::string proxy = url_ ? cli::naming("--url", [&] { return link_prefix(*url_); }) : "";
        const cli::Text folder = site_ ? site_ : installed_site();
        Site site = folder ? load_site(*folder) : Site();
        HttpServer server(listen_.value_or("127.0.0.1:8080"));
        const std::atomic<bool>& stop = cli::stop_on_signals();
        Api api(flags_, std::move(site), new_token_, stop);
        if (!folder) cli::note("no page is installed, so only scans are answered; --site DIR names one");

        const std::string link =
            (url_ ? proxy : "http://" + server.address() + "/#") + "steward=" + api.token();
        cli::print(link + "\n");
        if (isatty(STDOUT_FILENO) != 0) {
            cli::print(QrCode(bytes_of(link), PayloadEncoding::binary, QrLevel::low).text(true));
        }
        if (url_) cli::note("listening on " + server.address());
        server.serve(api, [&] {
            api.gate().refresh();  // So that a faulty file is named at once.
            return !stop;
        });
        cli::note("stopped, with " + std::to_string(api.gate()->admissions().count().admitted) + " admitted");
        return cli::Exit::ok;
    }

private:
    cli::Text listen_, url_, site_;
    bool new_token_ = false;
    cli::GateFlags flags_;
};

}  // namespace

std::unique_ptr<cli::Command> make_serve() { return std::make_unique<Serve>(); }

}  // namespace edhs::gate
