#pragma once

#include "hash/sha2.hpp"
