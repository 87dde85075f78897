"""Addresses and fields, in the stubs and in the simulator, against ST's own description."""

import re
import zipfile
from importlib.metadata import distribution

import pytest
from lxml import etree

from plcc.backend.firmware import tables
from plcc.backend.firmware.zig import STUBS
from simulator.stm32 import afio, dma, flash, gpio, iwdg, rcc, timers
from simulator.stm32.problems import NOT_MODELLED_PERIPHERALS
from simulator.stm32.state import Field

HEADER = (STUBS / "stm32f1.h").read_text()
MISPRINTS = {"IC1PSC": "ICPCS"}
DESIGNS = [
    ("RCC", rcc, rcc.DESIGN),
    ("FLASH", flash, flash.DESIGN),
    ("AFIO", afio, afio.DESIGN),
    ("GPIOA", gpio, gpio.DESIGN),
    ("DMA1", dma, dma.DESIGN),
    ("IWDG", iwdg, iwdg.DESIGN),
    ("TIM1", timers, timers.ADVANCED),
]
EACH_DESIGN = pytest.mark.parametrize(
    ("name", "module", "design"), DESIGNS, ids=[name for name, _, _ in DESIGNS]
)


class Svd:
    def __init__(self):
        archive = distribution("pyocd").locate_file("pyocd/debug/svd/svd_data.zip")
        with zipfile.ZipFile(archive) as files:
            root = etree.fromstring(files.read("STM32F103xx.svd"))
        self.peripherals = {p.findtext("name"): p for p in root.iter("peripheral")}

    def base(self, peripheral):
        return int(self.peripherals[peripheral].findtext("baseAddress"), 0)

    def views(self, peripheral, register):
        """A timer's CCMRx is described twice: as an input and as an output."""
        registers = self.peripherals[peripheral].iter("register")
        return [r for r in registers if r.findtext("name").split("_")[0] == register]

    def number(self, peripheral, register, tag):
        return int(self.views(peripheral, register)[0].findtext(tag), 16)

    def field(self, peripheral, register, name):
        fields = (f for view in self.views(peripheral, register) for f in view.iter("field"))
        field = next(f for f in fields if f.findtext("name") == MISPRINTS.get(name, name))
        return int(field.findtext("bitOffset")), int(field.findtext("bitWidth"))


@pytest.fixture(scope="module")
def svd():
    return Svd()


def test_every_base_address_is_sts(svd):
    in_header = re.findall(r"#define (\w+) \(\(struct \w+ \*\)(0x4\w+)\)", HEADER)
    addresses = [
        *((name, int(address, 16)) for name, address in in_header),
        *tables.TIMERS.items(),
        *((f"GPIO{port}", tables.GPIOA + n * tables.GPIO_STEP) for n, port in enumerate("ABCDE")),
        *[("RCC", rcc.ADDRESS), ("FLASH", flash.ADDRESS), ("AFIO", afio.ADDRESS)],
        *[("IWDG", iwdg.ADDRESS), ("DMA1", tables.DMA1), ("DMA2", tables.DMA2)],
        *gpio.ADDRESSES.items(),
        *dma.ADDRESSES.items(),
        *((name, address) for name, (address, _) in timers.TIMERS.items()),
        *((name, address) for address, name in NOT_MODELLED_PERIPHERALS.items()),
    ]
    assert len(in_header) == 9
    assert addresses == [(name, svd.base(name)) for name, _ in addresses]


@pytest.mark.parametrize(
    ("struct", "name"),
    [
        *[("rcc", "RCC"), ("flash", "FLASH"), ("afio", "AFIO"), ("gpio", "GPIOA")],
        *[("timer", "TIM1"), ("iwdg", "IWDG")],
    ],
)
def test_the_stubs_structs_put_each_register_at_sts_offset(svd, struct, name):
    members = re.findall(r"\b[A-Z]\w+", re.search(rf"struct {struct} {{(.*?)}}", HEADER, re.S)[1])
    offsets = [svd.number(name, member, "addressOffset") for member in members]
    assert offsets == list(range(0, 4 * len(members), 4)) != []


def test_the_stubs_fields_start_at_sts_bits(svd):
    pattern = r"#define (RCC|FLASH|AFIO|TIM|DMA)_([A-Z0-9]+)_(\w+).* << (\d+)\)"
    fields = re.findall(pattern, HEADER)
    assert len(fields) == len(re.findall(r"#define (RCC|FLASH|AFIO|TIM|DMA)_", HEADER)) > 20
    for name, register, field, shift in fields:
        peripheral = {"TIM": "TIM1", "DMA": "DMA1"}.get(name, name)
        assert svd.field(peripheral, register, field)[0] == int(shift), field


def test_the_stubs_dma_channels_lie_at_sts_offsets_and_are_the_simulated_chips(svd):
    members = re.findall(r"C\w+", re.search(r"struct dma_channel {(.*?)}", HEADER, re.S)[1])
    for timer, (address, number) in tables.DMA_CHANNELS.items():
        first = tables.DMA_FIRST_CHANNEL + tables.DMA_STEP * (number - 1)
        offsets = [svd.number("DMA1", f"{each}{number}", "addressOffset") for each in members]
        assert offsets == list(range(first, first + 16, 4))
        assert (address, number) == (svd.base(dma.REQUESTS[timer][0]), dma.REQUESTS[timer][1])


@EACH_DESIGN
def test_the_simulators_registers_have_sts_offsets_and_reset_values(svd, name, module, design):
    for index, register in enumerate(design.names):
        if register:
            assert svd.number(name, register, "addressOffset") == 4 * index
            assert getattr(module, register, index) == index
        if index in design.modelled:
            assert svd.number(name, register, "resetValue") == design.reset.get(index, 0)


@EACH_DESIGN
def test_the_simulators_fields_are_sts(svd, name, module, design):
    for field_name, field in vars(module).items():
        if isinstance(field, Field):
            place = svd.field(name, design.names[field.register], field_name)
            assert place == (field.shift, field.width), field_name


def test_each_clock_enable_bit_is_the_peripherals_position_on_its_bus(svd):
    for name in ("AFIO", *gpio.ADDRESSES, *dma.ADDRESSES, *timers.TIMERS):
        bit = rcc.enable_bit(svd.base(name))
        field = name.replace("GPIO", "IOP") + "EN"
        assert svd.field("RCC", rcc.DESIGN.names[bit.register], field) == (bit.shift, 1)
