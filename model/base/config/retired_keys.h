// Keys that earlier versions had. A config may still set them, and they then change the keys that took their place.
#pragma once

#include <map>
#include <string>

#include "model/base/config/config.h"

namespace davsim::model {

class RetiredKeys {
public:
    using Figures = std::map<std::string, Config::Figure, std::less<>>;

    // Sees every figure that is set, in order, and is true for a retired one. Throws ConfigError if that is invalid.
    bool take(const std::string& key, const Config::Figure& figure);
    // Once all are set.
    void apply(Figures& figures) const;

private:
    Figures taken_;
};

}  // namespace davsim::model
